#include "probe/catalog.hpp"
