/** A third-party target that uses exported API only. */
module org.example.spirv {}
