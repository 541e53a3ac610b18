"""Starts the app for `python -m companion`."""

import sys

from companion.launch import main

if getattr(sys, "frozen", False):
    from multiprocessing import freeze_support

    freeze_support()  # In a bundle, a worker process is this same program.
sys.exit(main())
