install(TARGETS oddsmith)
