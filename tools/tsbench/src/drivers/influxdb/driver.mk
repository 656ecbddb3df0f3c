PACKAGES += libcurl yajl
