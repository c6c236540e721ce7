# Sourced by spring-shop-start-up, spring-shop-throughput and route-throughput.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
[ -f tests/harness/target/classpath ] ||
  mvn -B -q -pl tests/harness -am compile dependency:build-classpath -Dmdep.outputFile=target/classpath >&2

# measure ARGS... runs Comparison, which starts PostgreSQL, Redis and the samples.
measure() {
  java -XX:TieredStopAtLevel=1 -cp "tests/harness/target/classes:$(cat tests/harness/target/classpath)" \
    scripts/measure/spring-shop/Comparison.java "$@"
}
