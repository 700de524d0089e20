# A script: writes the files in SOURCES, which are relative to PROJECT, into OUTPUT as {name, text} initializers.
set(entries "")
foreach(source IN LISTS SOURCES)
  file(READ "${PROJECT}/${source}" digits HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" text "${digits}")
  # MSVC limits the length of each piece of a literal.
  string(REPLACE "\\x0a" "\\n\"\n\"" text "${text}")
  string(APPEND entries "{\"${source}\", \"${text}\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "${entries}")
