# Writes OUTPUT, which defines embedded_files() with the text of FILES.
set(entries "")
foreach(path IN LISTS FILES)
  file(READ ${path} text)
  string(APPEND entries "{\"${path}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"base/embedded.hpp\"
const std::map<std::string_view, std::string_view>& rvscout::embedded_files() {
  static const std::map<std::string_view, std::string_view> files{\n${entries}};
  return files;
}\n")
