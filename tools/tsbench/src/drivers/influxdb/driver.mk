PACKAGES += libcurl yajl mpack
