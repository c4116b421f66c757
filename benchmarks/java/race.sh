# One JVM a family, so that the compiler tunes both sides for that family alone.
set -e
for family in apex mobilerun pandaagi; do
  java -Dslf4j.internal.verbosity=ERROR -cp 'target/classes:target/dependency/*' Race $family
done
