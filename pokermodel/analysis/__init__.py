"""pokermodel.analysis"""
