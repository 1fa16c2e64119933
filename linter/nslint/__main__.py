import sys

from nslint.cli import main

sys.exit(main())
