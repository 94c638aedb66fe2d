"""Describes msgspec and pydantic types by their JSON form, without Python class names."""

from msgspec import NODEFAULT, inspect, json

from tests.released.compatibility import NO_DEFAULT, format_key


def describe_msgspec_type(annotation):
    return _describe_type_info(inspect.type_info(annotation))


def describe_codec(codec):
    return {tag: describe_msgspec_type(cls) for cls, tag in codec._names.items()}


def describe_pydantic_model(model):
    schema = model.model_json_schema(by_alias=True)
    return _describe_json_schema(schema, schema.get("$defs", {}))


def _describe_type_info(info):
    match info:
        case inspect.StructType(array_like=True) | inspect.NamedTupleType():
            fields = enumerate(info.fields)
            return dict(_describe_field(f"{index}:{f.name}", f) for index, f in fields)
        case inspect.StructType() | inspect.DataclassType():
            return dict(_describe_field(field.encode_name, field) for field in info.fields)
        case inspect.EnumType():
            return [member.value for member in info.cls]
        case inspect.LiteralType():
            return list(info.values)
        case inspect.UnionType():
            return _describe_union([_describe_type_info(member) for member in info.types])
        case inspect.CollectionType():
            return _describe_container("list", [_describe_type_info(info.item_type)])
        case inspect.TupleType():
            return _describe_container("tuple", list(map(_describe_type_info, info.item_types)))
        case inspect.DictType():
            items = [_describe_type_info(info.key_type), _describe_type_info(info.value_type)]
            return _describe_container("dict", items)
    return {
        inspect.BoolType: "boolean",
        inspect.FloatType: "number",
        inspect.IntType: "integer",
        inspect.NoneType: "null",
        inspect.StrType: "string",
    }[type(info)]


def _describe_field(name, field):
    default = field.default if field.default_factory is NODEFAULT else field.default_factory()
    default = NO_DEFAULT if default is NODEFAULT else json.decode(json.encode(default))
    key = format_key(name, required=field.required, default=default)
    return key, _describe_type_info(field.type)


def _describe_json_schema(schema, definitions):
    def describe_all(*schemas):
        return [_describe_json_schema(item, definitions) for item in schemas]

    match schema:
        case {"$ref": reference}:
            return _describe_json_schema(definitions[reference.rpartition("/")[2]], definitions)
        case {"properties": properties}:
            return {
                format_key(
                    name,
                    required=name in schema.get("required", ()),
                    default=member.get("default", NO_DEFAULT),
                ): _describe_json_schema(member, definitions)
                for name, member in properties.items()
            }
        case {"enum": values}:
            return values
        case {"const": value}:
            return [value]
        case {"anyOf": members}:
            return _describe_union(describe_all(*members))
        case {"prefixItems": items}:
            return _describe_container("tuple", describe_all(*items))
        case {"items": item}:
            return _describe_container("list", describe_all(item))
        case {"additionalProperties": dict(value)}:
            key = {"type": "string", **schema.get("propertyNames", {})}
            return _describe_container("dict", describe_all(key, value))
    return schema.get("type", "any")


def _describe_union(members):
    scalars = sorted(member for member in members if isinstance(member, str))
    others = [member for member in members if not isinstance(member, str)]
    if not others:
        return " or ".join(scalars)
    return _describe_container(" or ".join([*scalars, "value"]), others)


def _describe_container(kind, items):
    if all(isinstance(item, str) for item in items):
        return f"{kind}[{', '.join(items)}]"
    if len(items) == 1:
        return {f"<{kind}>": items[0]}
    return {f"<{kind} {index}>": item for index, item in enumerate(items)}
