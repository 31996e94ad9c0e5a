add_executable(engine-example example.cpp)
target_link_libraries(engine-example PRIVATE mendbench_runner)
add_test(NAME engine_example COMMAND engine-example)
