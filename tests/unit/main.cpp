// Catch2 3 brings its own main().
#if CATCH2_MAJOR < 3
#define CATCH_CONFIG_MAIN
#include "catch.hpp"
#endif
