# lakelet_layer(NAME USES lower... [HIDES library...]) builds src/NAME as one library.
#
# A layer can include only its own headers and those of the layers that it uses: each gets an
# include root that holds a link to its own folder and nothing else. Libraries after HIDES are
# not passed on to the layers above.
function(lakelet_layer name)
  cmake_parse_arguments(LAYER "" "" "USES;HIDES" ${ARGN})
  set(root ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${root})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/src/${name} ${root}/${name} SYMBOLIC)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${name}/*.cc)
  if(NOT sources)
    set(sources ${PROJECT_BINARY_DIR}/empty.cc)
    file(CONFIGURE OUTPUT ${sources} CONTENT "")
  endif()
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${root})
  target_link_libraries(${name} PUBLIC ${LAYER_USES} PRIVATE ${LAYER_HIDES})
endfunction()
