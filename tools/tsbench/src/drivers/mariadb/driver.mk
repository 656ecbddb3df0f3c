PACKAGES += libmariadb
