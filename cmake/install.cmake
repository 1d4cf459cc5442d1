# `cmake --install`, and the .deb. scripts/package-archive.sh makes the archive from the same files.
include(GNUInstallDirs)

set(manual ${PROJECT_BINARY_DIR}/rvscout.1)
add_custom_command(OUTPUT ${manual}.gz COMMAND rvscout --man-page > ${manual} COMMAND gzip -9nkf ${manual}
                   DEPENDS rvscout)
add_custom_target(manual ALL DEPENDS ${manual}.gz)

install(TARGETS rvscout capi)
install(FILES src/capi/rvscout.h TYPE INCLUDE)
install(FILES ${manual}.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
# The examples drive the demo core.
install(DIRECTORY sv examples rtl DESTINATION ${CMAKE_INSTALL_DATADIR}/rvscout PATTERN run.sh
        PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)

# The notices of the libraries whose code is compiled in, where Debian or Ubuntu has them.
foreach(package IN ITEMS libcereal-dev libcli11-dev libeigen3-dev libfmt-dev libsqlitecpp-dev libstdc++6
                         libtomlplusplus-dev nlohmann-json3-dev robin-map-dev)
  file(REAL_PATH /usr/share/doc/${package}/copyright notice)
  install(FILES ${notice} DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences RENAME ${package} OPTIONAL)
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/package)
set(CPACK_PACKAGE_CONTACT "The rvscout authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "finds bugs and closes coverage in RISC-V cores")
set(CPACK_PACKAGE_DESCRIPTION
    "rvscout generates legal random programs, runs them on a core's RTL, checks
every instruction against its reference model, learns from the coverage what
to generate next, and shrinks each bug to a few instructions.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION electronics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
# A run compiles its model, with the two compressors if it writes waves. pip fetches the built-in cores.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "verilator (>= 5.006), g++, make, liblz4-dev, zlib1g-dev, python3-pip")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gtkwave, iverilog, lcov")
include(CPack)
