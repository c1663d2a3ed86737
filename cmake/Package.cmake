# What is installed beside the programs, and the Debian package of it all.
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC PATTERN man EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Lanewise maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

if(LANEWISE_PLUGIN)
  set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "deadlock-free routing, QoS policy and path records for OpenSM")
  set(CPACK_PACKAGE_DESCRIPTION "A plugin for the InfiniBand subnet manager, and the lanewise command.")
  set(CPACK_DEBIAN_PACKAGE_CONFLICTS lanewise-tools)
  # Any other opensm would refuse the plugin, and route by min-hop. Where the headers belong to no
  # package, neither does their opensm.
  execute_process(COMMAND dpkg-query --search ${OPENSM_VERSION_HEADER}
    OUTPUT_VARIABLE owner ERROR_QUIET)
  if(owner MATCHES "^[^: ]+")
    execute_process(COMMAND dpkg-query --show [[--showformat=${Version}]] ${CMAKE_MATCH_0}
      OUTPUT_VARIABLE version COMMAND_ERROR_IS_FATAL ANY)
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "opensm (= ${version})")
  endif()
else()
  # For hosts, where installing opensm would start a subnet manager.
  set(CPACK_PACKAGE_NAME lanewise-tools)
  set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "plan, verify and explain InfiniBand routing and QoS")
  set(CPACK_PACKAGE_DESCRIPTION "The lanewise command, without the plugin for OpenSM.")
endif()

include(CPack)
