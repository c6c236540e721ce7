# Sourced by client-cost and client-promptness.
# run_with_clients CLASS ARGS... runs a class of benchmarks/src/clients under the agent, on $JAVA_HOME's JDK.
run_with_clients() {
  local target=tests/clients/target
  if [ ! -f $target/class-path ] || [ ! -f $target/test-classes/dev/fusebox/clients/$1.class ]; then
    mvn -B -q -Pbenchmarks -pl tests/clients -am -DskipTests package dependency:build-classpath -Dmdep.outputFile=target/class-path
  fi
  "${JAVA_HOME:+$JAVA_HOME/bin/}java" --add-opens java.base/java.lang=ALL-UNNAMED -Dagent.home=$target/home \
    -javaagent:agent/target/fusebox.jar=port=0,home=$target/home \
    -cp "$target/test-classes:$(cat $target/class-path)" "dev.fusebox.clients.$1" "${@:2}" 2>$target/measure.log ||
    { tail -n 30 $target/measure.log >&2; return 1; }
}
