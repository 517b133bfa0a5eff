cmake_minimum_required(VERSION 3.16)
project(leptonic LANGUAGES CXX)

find_package(pqscan 0.1 REQUIRED)

add_executable(leptonic leptonic.cpp)
target_link_libraries(leptonic PRIVATE pqscan::pqscan)
