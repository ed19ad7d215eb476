#include <frameloop/base.h>
