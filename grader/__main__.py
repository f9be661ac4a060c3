import os
import sys

if __name__ == "__main__":
    # `python -m` looks in the working directory first, where a student's file or a course's own
    # `exercises` folder would be imported in place of the real module.
    if sys.path[0] == os.getcwd():
        del sys.path[0]

    from grader.doors.commands import main

    sys.exit(main())
