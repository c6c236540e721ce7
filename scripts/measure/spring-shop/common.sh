# Sourced by spring-shop-start-up, spring-shop-throughput, route-throughput and route-guards.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
[ -f tests/harness/target/classpath ] ||
  mvn -B -q -pl tests/harness -am compile dependency:build-classpath -Dmdep.outputFile=target/classpath >&2

# measure ARGS... runs Comparison, which starts PostgreSQL, Redis and the samples.
measure() {
  java -XX:TieredStopAtLevel=1 -cp "tests/harness/target/classes:$(cat tests/harness/target/classpath)" \
    scripts/measure/spring-shop/Comparison.java "$@"
}

# add_to_shop SOURCE... sets $shop to the sample's class path, and compiles these into $work/peer
# beside Resilience4j's jars.
add_to_shop() {
  local fat_jar=$PWD/samples/spring-shop/target/spring-shop.jar
  (cd "$work" && jar xf "$fat_jar" BOOT-INF)
  shop="$work/BOOT-INF/classes:$work/BOOT-INF/lib/*"
  mvn -B -q -f scripts/measure/spring-shop/pom.xml dependency:copy-dependencies -DoutputDirectory="$work/peer" \
    -DincludeScope=runtime -DincludeGroupIds=io.github.resilience4j,org.aspectj >&2
  javac -proc:none -nowarn -cp "$shop:$work/peer/*" -d "$work/peer" "${@/#/scripts/measure/spring-shop/}"
}
