#pragma once

#include <vector>

#include "pqscan/model.hpp"

namespace pqscan {

/// The whole command line, with these models beside the built-in ones. Returns the exit status.
int main(int argc, char** argv, const std::vector<ModelType>& models = {});

}  // namespace pqscan
