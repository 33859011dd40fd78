"""The tags and attributes that a preview may hold. None of them runs or fetches anything."""


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


VOID_TAGS = _names("area br col hr img input wbr")
HTML_TAGS = VOID_TAGS | _names(
    """a abbr acronym address article aside b bdi bdo big blockquote body button caption center
    cite code colgroup data datalist dd del details dfn dialog dir div dl dt em fieldset figcaption
    figure font footer form h1 h2 h3 h4 h5 h6 header hgroup i ins kbd label legend li main map mark
    menu meter nav nobr noscript ol optgroup option output p picture pre progress q rb rp rt ruby s
    samp search section select small span strike strong sub summary sup table tbody td tfoot th
    thead time tr tt u ul var"""
)
FOREIGN_TAGS = _names(
    """svg circle clipPath defs desc ellipse foreignObject g line linearGradient mask path pattern
    polygon polyline radialGradient rect stop symbol text title tspan use
    math annotation mfrac mi mn mo mover mroot mrow ms mspace msqrt msub msubsup msup mtable mtd
    mtext mtr munder munderover semantics"""
)
STAND_INS = {
    "frameset": "body",
    "listing": "pre",
    "marquee": "div",
    "plaintext": "pre",
    "textarea": "pre",
    "xmp": "pre",
}
"""Tags that move, or that cannot hold a stamp, and what is written for them."""

UNSEEN_TAGS = _names(
    """base basefont bgsound embed frame iframe link meta noembed noframes param script source
    template title track"""
)

ATTRIBUTES = _names(
    """align alt bgcolor border cellpadding cellspacing checked class clear color cols colspan dir
    disabled face height hidden hspace id itemprop itemscope lang max min multiple name noshade
    nowrap open placeholder reversed role rows rowspan selected size span start text type valign
    value vspace width"""
)
DRAWING_ATTRIBUTES = _names(
    """class clip-path clip-rule cx cy d display dx dy fill fill-opacity fill-rule font-family
    font-size font-weight gradientTransform gradientUnits height hidden id mask offset opacity
    points preserveAspectRatio r rx ry stop-color stop-opacity stroke stroke-dasharray
    stroke-linecap stroke-linejoin stroke-opacity stroke-width text-anchor transform viewBox
    visibility width x x1 x2 y y1 y2"""
)
FOCUSABLE_TAGS = _names("button input select summary")
