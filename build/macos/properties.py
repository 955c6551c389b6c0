"""The application's Info.plist."""

from common import VERSION

IDENTIFIER = "org.pilewise.Pilewise"
_STUDY = "org.pilewise.study"
PROPERTIES = {
    "CFBundleShortVersionString": VERSION,
    "CFBundleVersion": VERSION,
    "LSMinimumSystemVersion": "14.4",  # Qt's
    "LSApplicationCategoryType": "public.app-category.education",
    "NSHighResolutionCapable": True,
    "CFBundleDocumentTypes": [
        {
            "CFBundleTypeName": "Pilewise study",
            "CFBundleTypeRole": "Editor",
            "CFBundleTypeIconFile": "pilewise.icns",
            "LSHandlerRank": "Owner",
            "LSItemContentTypes": [_STUDY],
        }
    ],
    "UTExportedTypeDeclarations": [
        {
            "UTTypeIdentifier": _STUDY,
            "UTTypeDescription": "Pilewise study",
            "UTTypeConformsTo": ["public.data", "public.content"],
            "UTTypeTagSpecification": {"public.filename-extension": ["pilewise"]},
        }
    ],
}
