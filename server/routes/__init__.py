"""One file for each group of routes. Each defines `routes`, which `server.app` registers."""
