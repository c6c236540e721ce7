# Sourced by api-speed, page-cost and page-speed.
# start_busy_app N starts, under the agent, an application that calls each of N guarded methods ten
# times a second, with latencies spread over two orders of magnitude. It sets $app, $url and $token.
work=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null; wait; rm -rf "$work"' EXIT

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
