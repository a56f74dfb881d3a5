from gnnviz.cli import main

raise SystemExit(main())
