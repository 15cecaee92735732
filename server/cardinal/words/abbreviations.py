"""Short forms that programmers write, and the words that people say."""

_TABLE = """
    acc accumulator, ack acknowledge, addr address, alloc allocate, app application, arg argument,
    args arguments, arr array, attr attribute, attrs attributes, auth authentication, avg average,
    btn button, buf buffer, calc calculate, cb callback, cert certificate, cfg config, ch character,
    chan channel, char character, chars characters, cmd command, cmp compare, cnt count, col column,
    cond condition, conf config, conn connection, cred credential, creds credentials, ctl control,
    ctor constructor, ctrl control, ctx context, cur current, curr current, db database,
    decl declaration, del delete, dep dependency, deps dependencies, desc description,
    dest destination, dict dictionary, dir directory, dirs directories, doc document,
    dst destination, dup duplicate, el element, elem element, env environment, eq equal, err error,
    eval evaluate, evt event, exc exception, exec execute, expr expression, ext extension,
    fmt format, fn function, fs filesystem, func function, gen generate, hdr header, idx index,
    img image, impl implementation, info information, init initialize, iter iterate, lang language,
    len length, lib library, loc location, max maximum, mem memory, mgr manager, min minimum,
    msg message, nav navigation, ns namespace, num number, obj object, op operation, opt option,
    opts options, param parameter, params parameters, passwd password, perm permission, pkg package,
    pkt packet, pos position, prev previous, proc process, prop property, props properties,
    proto protocol, ptr pointer, pwd password, qty quantity, rand random, recv receive,
    ref reference, refs references, repo repository, repr representation, req request, res response,
    resp response, rm remove, sep separator, seq sequence, sig signature, sock socket,
    spec specification, src source, srv server, stmt statement, str string, svc service, sym symbol,
    sys system, sz size, tbl table, temp temporary, tmp temporary, tmpl template, tok token,
    tpl template, txn transaction, tz timezone, usr user, util utility, utils utilities, val value,
    var variable, vars variables, vec vector, ver version, ws websocket
"""

LONG_FORMS: dict[str, str] = dict(pair.split() for pair in _TABLE.split(","))
