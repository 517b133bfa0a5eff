#include "pqscan/main.hpp"

int main(int argc, char** argv) { return pqscan::main(argc, argv); }
