"""The database: its tables, migrations and queries. A query is a plain function of a connection."""
