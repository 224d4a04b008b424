"""Queries that do not stop when they are cancelled, and cell code that says when one has begun."""

# The generated loop looks whether its task was cancelled only after each thousand rows of `a`.
SLOW_JOIN = "SELECT count(*) FROM range(1000000) a JOIN range(1000000) b WHERE a.id <> b.id"
DEAF_JOIN = SLOW_JOIN.replace("a.id <> b.id", "md5(string(a.id + b.id)) <> ''")
# The planner works this out by itself, on the driver, before there is any task.
DEAF_PLANNER = f"SELECT '{'a' * 60}!' RLIKE '^(.*a){{25}}$'"

ANNOUNCING = """
import threading, time
from sparkcourse.runtime.scheduler import task_sets

def wait_for_tasks():
    while not any(each.running for each in task_sets(spark)):
        time.sleep(0.1)
    time.sleep(2)

def announce(wait):
    threading.Thread(target=lambda: (wait(), print("running", flush=True))).start()
"""
