# The target makes its workbooks with libarchive.
$(BUILD)/input: LDLIBS += -larchive
