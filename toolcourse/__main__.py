"""`python -m toolcourse`, for when the scripts folder is not on the PATH."""

import sys

from toolcourse.cli import main

sys.exit(main())
