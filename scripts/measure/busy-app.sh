# Sourced by api-speed, fleet-speed, frozen-member, page-cost and page-speed.
# start_busy_app N starts, under the agent, an application that calls each of N guarded methods ten
# times a second, with latencies spread over two orders of magnitude. It sets $app, $url and $token.
work=$(mktemp -d)
stop_all() {
  kill $(jobs -p) 2>/dev/null || true
  wait
  rm -rf "$work"
}
trap stop_all EXIT

start_busy_app() {
  local annotations=annotations/target/fusebox-annotations.jar i
  {
    echo 'import dev.fusebox.*; public class Busy {'
    echo '  static void work() { long end = System.nanoTime() + (long) (500 * Math.pow(100, Math.random())); while (System.nanoTime() < end) {} }'
    for ((i = 0; i < $1; i++)); do echo "  @RateLimited(\"1000/s\") @CircuitBreaker static void method$i() { work(); }"; done
    echo '  public static void main(String[] args) throws Exception { Thread.currentThread().setName("application"); while (true) {'
    for ((i = 0; i < $1; i++)); do echo "    method$i();"; done
    echo '  Thread.sleep(90); } } }'
  } >"$work/Busy.java"
  javac -cp $annotations -d "$work" "$work/Busy.java"
  token=measure
  java "-javaagent:agent/target/fusebox.jar=port=0,token=$token,home=$work" -cp "$annotations:$work" Busy 2>/dev/null &
  app=$!
  until [ -f "$work/instances/$app.json" ]; do kill -0 $app; sleep 0.1; done
  url=$(grep -o 'http://[^"]*' "$work/instances/$app.json")
}

get() { curl -fsS -H "Authorization: Bearer $token" "$@"; }

# replay_busy_app N stops the application, and serves its answers from N ports, since the members of a
# fleet have cores of their own. Their URLs are the lines of $work/members.
replay_busy_app() {
  local answer
  for answer in session status targets histograms faults faults/ended events switches guards settings/live changes testers; do
    get "$url/api/$answer" >"$work/${answer/\//-}.json"
  done
  for answer in targets histograms history settings; do
    get "$url/api/$answer?target=Busy%23method0" >"$work/$answer-one.json"
  done
  kill $app
  java scripts/measure/Replay.java "$work" "$1" >"$work/members" &
  until [ "$(wc -l <"$work/members")" = "$1" ]; do sleep 0.1; done
}

# start_dashboard HEAP FLAGS... serves a fleet's page, and sets $url to it.
start_dashboard() {
  : >"$work/out"
  FUSEBOX_TOKEN=$token java "-Xmx$1" -jar agent/target/fusebox.jar dashboard --port 0 --token $token "${@:2}" >"$work/out" &
  until url=$(grep -so 'http://[^/ ]*' "$work/out"); do kill -0 $!; sleep 0.1; done
}

# When each frame in $work/frames was read, in epoch milliseconds.
frame_times() { grep -o '^{"now":[0-9]*' "$work/frames" | cut -d: -f2; }
