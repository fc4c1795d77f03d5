# Defines the targets `libcsv` and `random123`. Debian has both libraries and conda-forge neither, so
# one that the compiler cannot find is downloaded, checked and built here.
include(CheckIncludeFileCXX)
include(FetchContent)
if(POLICY CMP0135)
  cmake_policy(SET CMP0135 NEW)
endif()

function(fetch name url sha256)
  message(NOTICE "${name} is not installed, so it is built from ${url}")
  # A SOURCE_SUBDIR that does not exist leaves any build system of the library unused.
  FetchContent_Declare(${name} URL ${url} URL_HASH SHA256=${sha256} SOURCE_SUBDIR none)
  FetchContent_MakeAvailable(${name})
  set(sources ${${name}_SOURCE_DIR} PARENT_SCOPE)
endfunction()

add_library(libcsv INTERFACE)
check_include_file_cxx(csv.h ODDSMITH_HAS_LIBCSV)
if(ODDSMITH_HAS_LIBCSV)
  target_link_libraries(libcsv INTERFACE csv)
else()
  fetch(libcsv
    https://downloads.sourceforge.net/project/libcsv/libcsv/libcsv-3.0.3/libcsv-3.0.3.tar.gz
    d9c0431cb803ceb9896ce74f683e6e5a0954e96ae1d9e4028d6e0f967bebd7e4)
  add_library(fetched_libcsv STATIC ${sources}/libcsv.c)
  set_target_properties(fetched_libcsv PROPERTIES COMPILE_OPTIONS -w)
  target_include_directories(fetched_libcsv SYSTEM PUBLIC ${sources})
  target_link_libraries(libcsv INTERFACE fetched_libcsv)
endif()

add_library(random123 INTERFACE)
check_include_file_cxx(Random123/philox.h ODDSMITH_HAS_RANDOM123)
if(NOT ODDSMITH_HAS_RANDOM123)
  fetch(random123
    https://github.com/DEShawResearch/random123/archive/refs/tags/v1.14.0.tar.gz
    effafd8656b18030b2a5b995cd3650c51a7c45052e6e1c21e48b9fa7a59d926e)
  target_include_directories(random123 SYSTEM INTERFACE ${sources}/include)
endif()
