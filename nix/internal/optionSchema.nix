# The options of src/model, as types for readOptions.
{ sets, types }:
let
  inherit (builtins) isAttrs isString;
  inherit (types) listOf nullOr type;

  schemas = builtins.fromJSON (builtins.readFile ./options.generated.json);

  isWithin =
    schema: value:
    (!schema ? minimum || value >= schema.minimum)
    && (!schema ? exclusiveMinimum || value > schema.exclusiveMinimum)
    && (!schema ? maximum || value <= schema.maximum);

  tests = schema: {
    boolean = builtins.isBool;
    integer = value: builtins.isInt value && isWithin schema value;
    number = value: (builtins.isInt value || builtins.isFloat value) && isWithin schema value;
    object = sets.isRecord;
    string = isString;
  };

  # A `pattern` is in JavaScript's syntax, so the probe checks it, in the build.
  typeOf =
    schema:
    if schema ? enum then
      types.oneOf schema.enum
    # Of a plain value or an object around it, Nix takes the plain one.
    else if schema ? "else" then
      typeOf schema."else"
    else if schema.type == "array" then
      listOf (typeOf schema.items)
    else if schema ? propertyNames then
      types.variablesOf types.word
    else if schema ? title then
      type schema.title (value: builtins.any (name: (tests schema).${name} value) (sets.toList schema.type))
    else
      { boolean = types.bool; object = types.attrs; string = types.string; }.${schema.type};

  # Where Nix spells a value in its own way.
  ownTypes = rec {
    rule = {
      envCases = listOf (type "a string such as \"NAME=value\"" (types.matches "[^=]+=.*"));
      sizes = listOf (
        type "a number of bytes, or a string such as \"300K\"" (value: types.positiveInt.accepts value || isString value)
      );
    };
    probe = rule // {
      payload = type "a JSON file in the store, or the event as an attribute set" (
        value: types.stored.accepts value || isAttrs value
      );
    };
  };

  # An option that is left out is empty, or null where it cannot be empty.
  specOf =
    group: names:
    sets.genAttrs names (
      name:
      let
        schema = schemas.${group}.${name};
        own = ownTypes.${group}.${name} or (typeOf schema);
      in
      if schema.type or null == "array" && !schema ? minItems then own // { default = [ ]; }
      else if schema ? propertyNames then own // { default = { }; }
      else nullOr own // { default = null; }
    );

in
{
  # Each takes a list of names, and gives a SPEC for readOptions.
  probeOptions = specOf "probe";
  ruleOptions = specOf "rule";

  findingCode = typeOf schemas.probe.ignore.items;

  onlyProbeOptions = builtins.intersectAttrs schemas.probe;
}
