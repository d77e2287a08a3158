"""usage: spark-submit classify_spark.py POSTS FOLDER

Classifies JSON Lines with the keys id and text, and writes FOLDER/part-* without headers.
Every executor needs bronca where the driver has it.
"""

import os
import sys

from pyspark import SparkContext

COMMAND = "bronca --threads 1 --format jsonl --columns id,text --no-header"


def main(posts: str, folder: str) -> None:
    with SparkContext(appName="bronca") as spark:
        parts = spark.textFile(posts, minPartitions=4 * spark.defaultParallelism)
        # pipe() passes on no environment and ignores failure, unless told to.
        verdicts = parts.pipe(COMMAND, env={"PATH": os.environ["PATH"]}, checkCode=True)
        verdicts.saveAsTextFile(folder)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2])
