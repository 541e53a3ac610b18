import sys

from companion.launch import main

sys.exit(main())
