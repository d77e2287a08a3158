"""usage: spark-submit classify_spark.py POSTS FOLDER

Classifies JSON Lines with the keys id and text, and writes FOLDER/part-* without headers.
Every executor needs bronca where the driver has it.
"""

import os
import shlex
import sys

from pyspark import SparkContext

PIPELINE = "normalize --format jsonl --columns id,text | umustats | svmpredict --no-header"


def main(posts: str, folder: str) -> None:
    # pipe() starts no shell, passes on no environment and ignores failure, unless told to.
    command = shlex.join(["bash", "-o", "pipefail", "-c", PIPELINE])
    with SparkContext(appName="bronca") as spark:
        parts = spark.textFile(posts, minPartitions=4 * spark.defaultParallelism)
        verdicts = parts.pipe(command, env={"PATH": os.environ["PATH"]}, checkCode=True)
        verdicts.saveAsTextFile(folder)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2])
