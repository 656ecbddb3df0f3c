from sql_damage import damage_by_sql

by_sql = damage_by_sql("TIMESTAMP '1970-01-01 00:00:00.000000' + INTERVAL {} MICROSECOND")


def damage(tsbench, target, removed, added):
    # The primary key would refuse a twin.
    tsbench.execute(target, "ALTER TABLE sensor_data DROP PRIMARY KEY")
    by_sql(tsbench, target, removed, added)
