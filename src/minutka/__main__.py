from minutka.cli import main

raise SystemExit(main())
