if(NOT EXISTS "${PROJECT_SOURCE_DIR}/source/api/operator.cc")
  return()
endif()

lobatto_add_test_driver(operator_products products.cc random_case.cc LIBRARIES lobatto_test_support)
