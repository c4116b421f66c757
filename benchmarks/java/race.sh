# One JVM a family, so that the compiler tunes both sides for that family alone.
set -e
for file in workloads/*.small.jsonl; do
  java -Dslf4j.internal.verbosity=ERROR -cp 'target/classes:target/dependency/*' Race "$(basename "$file" .small.jsonl)"
done
