from sql_damage import damage_by_sql

damage = damage_by_sql("TIMESTAMPTZ 'epoch' + INTERVAL '1 microsecond' * {}")
