find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)

# Tests spend their time in the engine, so they are built for a quick compile.
add_compile_options(-O0)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(test_support PUBLIC TESTS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC
  oddsmith_app GTest::gmock GTest::gtest_main nlohmann_json::nlohmann_json PkgConfig::gmpxx)

# One program a folder of *_test.cpp files.
file(GLOB unit_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM unit_tests REPLACE "/.*" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
foreach(folder ${folders})
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${folder}_test ${sources})
  unite_by_folder(${folder}_test)
  target_link_libraries(${folder}_test PRIVATE test_support)
  add_test(NAME ${folder} COMMAND ${folder}_test --gtest_brief=1)
endforeach()

target_compile_options(compiler_test PRIVATE -O2 -march=native)

# One test a file of end-to-end runs. Debian's modules belong to the system's interpreter.
find_program(TEST_PYTHON python3 HINTS /usr/bin REQUIRED)
file(GLOB program_tests CONFIGURE_DEPENDS program/test_*.py)
foreach(path ${program_tests})
  get_filename_component(name ${path} NAME_WE)
  string(REPLACE "test_" "program." name ${name})
  add_test(NAME ${name} COMMAND ${TEST_PYTHON} -B -m pytest -q -rs -p no:cacheprovider ${path})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "ODDSMITH=$<TARGET_FILE:oddsmith>" SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped")
endforeach()
