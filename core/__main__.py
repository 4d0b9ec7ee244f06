from phrasescope.cli import main

raise SystemExit(main())
