let
  inherit (builtins) attrNames filter listToAttrs;
in
rec {
  pair = name: value: { inherit name value; };
  genAttrs = names: function: listToAttrs (map (name: pair name (function name)) names);
  only = names: builtins.intersectAttrs (genAttrs names (_: null));
  filterAttrs = test: set: only (filter (name: test name set.${name}) (attrNames set)) set;
  withoutNulls = filterAttrs (_: value: value != null);
  concatMapAttrs = function: set: builtins.concatMap (name: function name set.${name}) (attrNames set);
  imap = function: list: builtins.genList (index: function (index + 1) (builtins.elemAt list index)) (builtins.length list);
  toList = value: if builtins.isList value then value else [ value ];
  optional = condition: value: if condition then [ value ] else [ ];

  # An attribute set that is data, and not a package.
  isRecord = value: builtins.isAttrs value && !(value ? outPath);
}
