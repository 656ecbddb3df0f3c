PACKAGES += libpq
