"""What a kernel may ask of compiled rules. They are one C function of six 64-bit words:

    entry(job, program, state, argument, buffer, random)

For `PLAY`, `argument` is the action. For it and `BEGIN`, `buffer` is null or a log of the cells
that are written. For the other jobs, `buffer` is room for `argument` actions.
"""

PLAY, BEGIN, LIST, RANDOM_ACTION, MARK = range(5)

FAILED = -(1 << 63)
"""The result of a job that has set a Python exception."""
