PACKAGES += libmongoc-1.0
