from sql_damage import damage_by_sql

damage = damage_by_sql("fromUnixTimestamp64Micro({})")
